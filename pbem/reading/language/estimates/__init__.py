"""What the words most likely mean where no pattern matches. Whatever is read here is also listed as unread.

`orders` and `requests` find the commands, and `bearing` decides whether the other words may change them. Each puts
yes-or-no questions, such as "is this company bought?", as a set of features. `weights` answers with a chance, from
numbers that were learnt on labelled replies. The `guards` overrule it where a doubt is certain.
"""
