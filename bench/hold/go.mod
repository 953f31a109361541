module github.com/ckptsim/ckptsim/bench/hold

go 1.27.0

require github.com/sarchlab/akita/v5 v5.7.0
