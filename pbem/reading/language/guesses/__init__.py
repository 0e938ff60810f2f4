"""Guesses what unmatched sentences mean, from weights that `tools/reader` learns on labelled replies.

`passage` lays out the words, `choices` puts each question as a list of options, `weights` gives each option its chance,
and `likeliest` makes commands of the answers. Mend a wrong guess with labelled examples, not with a rule here.
"""
