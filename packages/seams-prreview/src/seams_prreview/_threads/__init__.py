"""The author's side: opening a pull request, and answering its review."""
