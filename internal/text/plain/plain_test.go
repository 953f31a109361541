package plain

import "testing"

func TestText(t *testing.T) {
	for in, want := range map[string]string{
		"对齐 <b>é":      "对齐 <b>é",
		"\x1b[2Ja\nb":  `\x1b[2Ja\nb`,
		"a\u202eb\x00": `a\u202eb\x00`,
		"\xff\uffff":   "\ufffd" + `\uffff`,
	} {
		if got := Text(in); got != want {
			t.Errorf("Text(%q) = %q, want %q", in, got, want)
		}
	}
}

func TestCell(t *testing.T) {
	for in, want := range map[string]string{
		"=1+1": "'=1+1", "  @SUM(A1)": "'  @SUM(A1)", "+cmd": "'+cmd", "-1-1": "'-1-1", "\t=1": `\t=1`,
		"-inf": "'-inf", "-1.5": "-1.5", "a=b": "a=b", "": "",
	} {
		if got := Cell(in); got != want {
			t.Errorf("Cell(%q) = %q, want %q", in, got, want)
		}
	}
}

func TestNumberHasNoExponent(t *testing.T) {
	if got := Number(1e-7) + " " + Number(2.5e21) + " " + Number(int64(1<<62+1)); got != "0.0000001 2500000000000000000000 4611686018427387905" {
		t.Error(got)
	}
}
