follows: 32m
end: 33m
want: {exit: 3, state: completed, checks: {completes upgrade: pass, connection/new: inconclusive}, says: [no end line]}
