# Runs `seams ci` on each merge request. SEAMS_SOURCE says where pip finds Seams.
# Give the job an image with your toolchain, git and Python 3.9 or newer.
seams:
  stage: test
  image: python:3.13
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    GIT_DEPTH: "0"
  script:
    - tool=$(mktemp -d)
    - python3 -I -m venv "$tool"
    - '"$tool/bin/pip" install --quiet "${SEAMS_SOURCE:?set it to git+URL@TAG of the Seams repository}"'
    - >-
      "$tool/bin/seams" ci --budget "${SEAMS_BUDGET:-60}" --junit seams-report/junit.xml
      --html seams-report/seams.html --code-quality seams-report/code-quality.json
  artifacts:
    when: always
    expose_as: Seams report
    paths:
      - seams-report/seams.html
    reports:
      junit: seams-report/junit.xml
      codequality: seams-report/code-quality.json
