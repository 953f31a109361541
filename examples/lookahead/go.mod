module example.com/lookahead

go 1.26.0
