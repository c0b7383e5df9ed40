"""The files that mark a folder as a run's or a study's. Importing this is quick, even after Ctrl-C."""

MANIFEST, RESULT = "manifest.json", "result.json"
FINGERPRINT, EXTENSION = "fingerprint.json", "extension.json"
STUDY = "study.json"
