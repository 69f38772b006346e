"""The multilingual encoder of the `best` profile, on ctranslate2."""

# Under CARMEL_HOME/resources. The number changes with what `convert` writes.
FOLDER_NAME = "encoder-2"
# Words of two languages are closest half-way up, and senses are clearest a little higher.
LINK_LAYERS, SENSE_LAYERS = 6, 9
