package flinkconf

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// Change is an option that has two values. Each is spelt as Flink takes it, or is "unset".
type Change struct {
	Key    string `json:"key"` // as the version spells it
	Before string `json:"before"`
	After  string `json:"after"`
}

func (c Change) String() string { return c.Key + " from " + c.Before + " to " + c.After }

// ChangesFrom lists the options that c sets to other values than they have in before. Of
// those that are not modelled, and so have no known default, it lists only what both set.
func (c *Config) ChangesFrom(before *Config) (changes []Change) {
	for _, o := range allOptions {
		old, now := before.stated(o), c.stated(o)
		_, set := c.values[o]
		switch {
		case !set && o.Key != KeySlots, old == now, old.Kind == Text && strings.EqualFold(old.Text, now.Text):
		case o.Modelled() || o.Key == KeyStorage || old.Kind != None && !o.private():
			changes = append(changes, Change{o.KeyIn(c.version), spelt(old), spelt(now)})
		}
	}
	return changes
}

// Kept lists the modelled options that c has from layer, and that would otherwise have
// another value. Before is the layer's value, and After is Flink's default.
func (c *Config) Kept(layer Layer) (kept []Change) {
	for _, o := range modelled {
		s, set := layer[o]
		inDoubt := slices.ContainsFunc(c.doubts, func(d Setting) bool { return byKey[d.Key] == o })
		if v, valid := c.values[o]; set && valid && s == c.settings[o] && v != o.Default(c.version) && !inDoubt {
			kept = append(kept, Change{o.KeyIn(c.version), spelt(v), spelt(o.Default(c.version))})
		}
	}
	return kept
}

// Overrides returns, as --set takes them, the options that bear on a run or on its verdict.
// A link may carry them, so they hold no path: a directory's is replaced.
func (c *Config) Overrides() (sets []string) {
	for _, o := range allOptions {
		v, set := c.values[o]
		isGap := slices.ContainsFunc(gaps, func(g gap) bool { return g.key == o.Key })
		switch {
		case !set, !o.Modelled() && !o.limit && !isGap && o.caveat != rescaleCaveat:
		case o.Key == KeyDirectory && v.Text != "":
			sets = append(sets, o.Key+"="+HiddenDirectory(v.Text))
		case o.Key == keyOverrides:
			sets = append(sets, o.Key+"="+c.settings[o].Value.OneLine())
		case v.Kind == Text && o.Words == nil && !plainWord.MatchString(v.Text):
			sets = append(sets, o.Key+"="+strconv.Quote(v.Text))
		default:
			sets = append(sets, o.Key+"="+v.String())
		}
	}
	return sets
}

// stated returns an option's value, or its default where the simulation takes that.
func (c *Config) stated(o *Option) Value {
	v, set := c.values[o]
	if set || o.Key == KeyBackend || o.Key == KeySlots && !c.statesSlots() {
		return v
	}
	return o.Default(c.version)
}

// private reports whether an option's value may hold a secret, as a path may. No output repeats such a value.
func (o *Option) private() bool {
	return o.Kind == Text && o.Words == nil && !slices.Contains([]string{KeyBackend, KeyStorage, KeyPeriodicSavepoint}, o.Key)
}

func spelt(v Value) string { return cmp.Or(v.String(), "unset") }
