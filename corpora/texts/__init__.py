"""Works, documents, sentences, and what machines say of them."""
