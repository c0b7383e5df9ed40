"""The making of players: self-play, the learners behind `learned`, and the tuning of scripts."""
