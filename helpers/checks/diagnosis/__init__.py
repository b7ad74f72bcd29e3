"""Name the mistake behind a failed case, or say nothing.

A hint states only what can be seen: in the error's message (`errors`), in the answer's code (`code`), or in how
the value differs from the expected one (`differences`). `trial` holds the evidence, and `complaint` weighs it
and writes what the student reads. Nothing here decides a mark, and nothing here sees a hidden case.
"""
