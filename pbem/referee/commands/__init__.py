"""The handlers. The one for a verb such as `PAUSE` is the function `on_pause`, in any module here.

It gets the `Caller` and the command's arguments, once `run.py` has checked who may use the verb and when. It changes
rows and returns `Changes`, or it raises `Refusal`. It writes no mail, and plays no turn.
"""
