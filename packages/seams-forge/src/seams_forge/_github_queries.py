"""The GraphQL that GitHub's REST API has no equal of."""

_OF_PULL = """
query {name}($owner: String!, $name: String!, $number: Int!{variables}) {{
  repository(owner: $owner, name: $name) {{ pullRequest(number: $number) {{ {fields} }} }}
}}"""
_PAGE = "pageInfo { hasNextPage endCursor }"
_NOTES = _PAGE + " nodes { author { __typename login } body url state originalCommit { oid } }"

CLOSING_ISSUES = _OF_PULL.format(
    name="ClosingIssues",
    variables="",
    fields="closingIssuesReferences(first: 10) { nodes { url title body } }",
)
VIEWER = "query Viewer { viewer { login } }"
COMMITS = _OF_PULL.format(
    name="Commits", variables="", fields="commits(last: 100) { nodes { commit { oid } } }"
)
THREADS = _OF_PULL.format(
    name="Threads",
    variables=", $after: String",
    fields=f"""reviewThreads(first: 100, after: $after) {{ {_PAGE} nodes {{
      id isResolved isOutdated path line originalLine viewerCanReply viewerCanResolve
      comments(first: 100) {{ {_NOTES} }} }} }}""",
)
MORE_NOTES = f"""
query MoreNotes($thread: ID!, $after: String) {{
  node(id: $thread) {{
    ... on PullRequestReviewThread {{ comments(first: 100, after: $after) {{ {_NOTES} }} }}
  }}
}}"""
REPLY = """
mutation Reply($thread: ID!, $body: String!) {
  addPullRequestReviewThreadReply(input: {pullRequestReviewThreadId: $thread, body: $body}) {
    comment { url }
  }
}"""
RESOLVE = """
mutation Resolve($thread: ID!) {
  resolveReviewThread(input: {threadId: $thread}) { thread { isResolved } }
}"""
