"""relayout takes a C program, and gives the same program with one struct in another layout.

It proves nothing about pointers. It moves the records into a pool, watches one run to see what each
place in the source really meets, and leaves it to its caller to check that the results agree.
runtime/runtime.h describes the pool. The steps are:

    read     read.py finds the struct (record.py) and every site that uses it (sites.py)
    count    count.py collects what each site meets in one run, and heat.py sums that up
    choose   layouts.py deals the fields into groups, by their heat
    write    write.py rewrites each file for a layout, with glue.py's declarations and cursors.py
    build    compilers.py slips those files into the program's own build

advice.py then says how to make the same change by hand. Nothing here knows of rounds or reports.
"""
