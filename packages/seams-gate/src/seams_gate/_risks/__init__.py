"""Which commands the user is asked about. These are the kinds of outward action."""

PUBLISH = "a publish"
DEPLOY = "a deploy"
MERGE = "a pull request merge"
FORCE_PUSH = "a force-push"
NO_VERIFY = "--no-verify"

HTTP_CLIENTS = ("curl", "wget", "http", "https", "xh")
