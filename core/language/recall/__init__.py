"""What the wording of a question or a statement shows. A language's words are in its `recall_words`."""
