"""The features that a person can work out at the table, as a guide words them. See `Game.phrases`."""

PHRASES = {
    "mana_left": "the mana deck has {} card(s)",
    "to_go": "the altar lacks {} treasure(s)",
    "tasks": "you have {} task(s)",
    "room_for_task": "there is room for a task|there is no room for a task",
    "glowing": "the tops show the glow of power|the tops do not show the glow of power",
    "missing": "the tops lack {} symbol(s) for the nearest task",
    "stand_size": "the columns have {} card(s)",
    "asks": "number of symbols",
    "cards_paid": "number of cards",
    "heights": "number of cards in its columns",
    "symbols": "number of symbols",
    "missing_at_best": "number of symbols that its best placing leaves lacking for a task",
    "can_glow": "can make the glow of power|cannot make the glow of power",
    "open_columns": "number of columns that may take it",
    "in_sanctum": "number of copies in the sanctum",
    "missing_after": "number of symbols still lacking for a task",
    "glows_after": "makes the glow of power|does not make the glow of power",
    "height": "height",
    "top_symbols": "number of symbols on top",
}
