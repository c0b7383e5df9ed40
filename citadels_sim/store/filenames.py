"""The names of the files that mark a run's or a study's folder. This module is quick to import, even after Ctrl-C."""

MANIFEST, RESULT = "manifest.json", "result.json"
FINGERPRINT, EXTENSION, SIGNATURE = "fingerprint.json", "extension.json", "signature.txt"
TUNED, PLAYER = "tuned.toml", "player.npz"
STUDY = "study.json"
