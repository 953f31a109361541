package task

// plain is a map, a filter or a flatMap: it only changes the number of records.
type plain struct {
	link
	selectivity Selectivity
}

func (p *plain) quiet(room int64) int64 { return p.selectivity.inputsFor(room, p.t.state.Carry) }

func (p *plain) skip(n int64) (outputs int64) {
	outputs, p.t.state.Carry = p.selectivity.outputs(n, p.t.state.Carry)
	return outputs
}

func (p *plain) take() int64 { return p.skip(1) }
