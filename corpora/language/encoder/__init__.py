"""The multilingual encoder of the `best` profile, on ctranslate2."""

# Under CARMEL_HOME/resources. The number changes with what `convert` writes.
FOLDER_NAME = "encoder-1"
