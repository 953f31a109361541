package hazard

import (
	"fmt"

	"github.com/ckptsim/ckptsim/internal/input/flinkconf"
)

// These are the rules for a change of the state backend, or of Flink's version.

// otherBackend rests on the format of a checkpoint, which is its backend's own.
func otherBackend(before, after Setup) []Hazard {
	was, now, mode := before.Config.Backend(), after.Config.Backend(), after.Config.Deployment().UpgradeMode
	if was == "" || now == "" || was == now || mode == flinkconf.UpgradeSavepoint {
		return nil
	}
	h := Hazard{
		ID: "other-backend", Key: flinkconf.KeyBackend, Harm: Unsafe, Bearing: Caveat,
		claim: "deploy this from a canonical savepoint",
		Why:   fmt.Sprintf("%s does not restore a checkpoint of %s", now, was),
	}
	if mode == flinkconf.UpgradeLastState {
		h.Bearing, h.Mend = Problem, "set upgradeMode to savepoint"
	}
	return []Hazard{h}
}

// otherVersion is for the steps across which Flink does not promise to read its state.
func otherVersion(before, after Setup) []Hazard {
	was, now := before.Config.Version(), after.Config.Version()
	if before.versionAssumed() || was.String() == now.String() || was.Before(now) && was.Major == now.Major {
		return nil
	}
	return []Hazard{{
		ID: "other-version", Harm: Unsafe, Bearing: Caveat,
		claim: fmt.Sprintf("Flink %s may not restore the state of %s", now, was),
		Mend:  "try a savepoint first",
	}}
}
