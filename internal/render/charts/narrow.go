package charts

import (
	"strings"

	"gonum.org/v1/plot/vg"
)

// phoneWidth shows a chart's text at its usual size on a screen of 390 pixels.
const phoneWidth vg.Length = 290

// Narrow is one of the charts of [Comparison], laid out for a phone.
func (c Chart) Narrow() Chart {
	c.wider = phoneWidth - width
	if i := strings.LastIndex(c.Title, ": "); i >= 0 { // there is no room for the scenario's name
		subject := c.Title[i+len(": "):]
		c.Title = strings.ToUpper(subject[:1]) + subject[1:]
	}
	return c
}
