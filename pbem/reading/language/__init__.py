"""New text in; commands out. Every word and sentence of a language is in its file in `words/`.

sentences   cuts the text into sentences and talk; `footers` says which of them no person wrote
matching    a sentence matches the `patterns` whole, or not at all
meaning     turns matched sentences into commands
guesses     finds the likeliest commands in the rest. It may be wrong, so its result is only ever proposed.
turn        makes one whole turn of what is wished, the seat's view and its waiting orders
outcome     decides what runs, what waits, and what is proposed
script      the way in
"""
