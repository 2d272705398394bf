"""People: wording questions, and understanding goals and answers."""
