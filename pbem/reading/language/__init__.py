"""New text in; commands out. Every word and sentence of a language is in its file in `words/`.

`script.read_script` is the way in. `layout` cuts the text into sentences and talk, `grammar` covers each sentence with
the `patterns` of the languages, and `statements` turns those into commands. What is left over goes to `estimates`,
which finds what was likely meant, and decides whether the rest may change the commands beside it.
"""
