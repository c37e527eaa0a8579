preflight: 4.22.0
end: 1s
ended: finished
want: {exit: 1, checks: {would accept: fail}, causes: [PreconditionFailed version confirmed], says: [upgrade to 4.21 first]}
