module example.com/own-suite

go 1.26.0
