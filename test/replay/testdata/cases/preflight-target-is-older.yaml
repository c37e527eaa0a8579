preflight: 4.19.9
end: 1s
ended: finished
want: {exit: 1, checks: {would accept: fail}, causes: [PreconditionFailed version confirmed], says: [4.19.9 is older than 4.20.0]}
