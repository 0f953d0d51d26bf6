"""One module for each name in `options.FORMATS`, and some that those share or lean on.

Each format has `LAYOUT`, what it expects, in words; `find(path)`, the inputs of its kind at a path; and
`read(root, options)`, which opens one of those as a Source.
"""
