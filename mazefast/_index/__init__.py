"""`Index`: a map prepared for many questions."""
