package dump

import (
	"regexp"
	"slices"
	"strings"

	"github.com/ckptsim/ckptsim/internal/input/flinkconf"
)

// The phrases that are kept of Flink's messages. The rest can quote records,
// paths and credentials.
const (
	Expired         = "Checkpoint expired before completing."
	TooManyFailures = "Exceeded checkpoint tolerable failure threshold."
)

// RocksDB is all that is kept of the state backend's class name.
const RocksDB = "RocksDB"

// These are all that is kept of the checkpoint storage's class name.
const (
	InJobManager = "JobManagerCheckpointStorage"
	InFiles      = "FileSystemCheckpointStorage"
)

// StorageKey is the option whose scheme, and nothing more, is kept.
const StorageKey = "execution.checkpointing.dir"

// Unmodelled are options that change checkpoints in ways that the model lacks.
// They are kept so that the import can say so.
var Unmodelled = []string{
	"execution.checkpointing.file-merging.enabled",
	"execution.checkpointing.during-recovery.enabled",
	"execution.state-recovery.from-local",
}

// Constraints are options that are not simulated, but under which some advice is unsafe.
var Constraints = []string{
	flinkconf.KeyBacklogInterval, flinkconf.KeyApproximate, flinkconf.KeyScheduler, flinkconf.KeySchedulerMode,
	flinkconf.KeyAutoscaler, flinkconf.KeyAutoscalerScales, flinkconf.KeyPeriodicSavepoint,
	flinkconf.KeyHealthCheck, flinkconf.KeyProgressCheck, flinkconf.KeyProgressWindow,
}

// NetworkMemory are the options that size it, and TotalMemory those of which it may be a share.
var (
	NetworkMemory = []string{flinkconf.KeyNetworkMin, flinkconf.KeyNetworkMax, flinkconf.KeyNetworkFraction, flinkconf.KeyNetworkBuffers}
	TotalMemory   = []string{
		flinkconf.KeyProcessSize, flinkconf.KeyFlinkSize, flinkconf.KeyTaskHeap, flinkconf.KeyManagedSize,
		flinkconf.KeyManagedFraction, flinkconf.KeyTaskOffHeap, flinkconf.KeyFrameworkHeap, flinkconf.KeyFrameworkOffHeap,
		flinkconf.KeyMetaspace, flinkconf.KeyOverheadMin, flinkconf.KeyOverheadMax, flinkconf.KeyOverheadFraction,
	}
)

var (
	scheme = regexp.MustCompile(`^[a-zA-Z][a-zA-Z0-9+.-]{0,15}:/`)
	// schedule matches a duration or a cron expression.
	schedule = regexp.MustCompile(`^\d{1,12} ?[a-z]{0,12}$|^[\d*/,-]{1,20}( [\dA-Z*/,?#-]{1,20}){5,6}$`)

	unsimulated = slices.Concat(Unmodelled, Constraints, NetworkMemory, TotalMemory)
)

// scrubSettings keeps the options that the import reads, by a list of what is
// safe: no list of what is secret is ever complete.
func scrubSettings(settings []Setting) []Setting {
	kept := []Setting{}
	for _, s := range settings {
		o, known := flinkconf.Lookup(s.Key)
		switch {
		case !known:
		case o.Key == StorageKey && scheme.MatchString(s.Value):
			kept = append(kept, Setting{s.Key, scheme.FindString(s.Value) + "/"})
		case o.Key == flinkconf.KeyPeriodicSavepoint && schedule.MatchString(s.Value):
			kept = append(kept, s)
		case o.Kind == flinkconf.Text && o.Words == nil: // free text
		case o.Modelled() || slices.Contains(unsimulated, o.Key):
			if _, err := o.Parse(s.Value); err == nil {
				kept = append(kept, s)
			}
		}
	}
	slices.SortStableFunc(kept, func(a, b Setting) int { return strings.Compare(a.Key, b.Key) })
	return kept
}

// phraseIn returns the phrase if text has it, and else nothing.
func phraseIn(text, phrase string) string {
	if strings.Contains(text, strings.TrimSuffix(phrase, ".")) {
		return phrase
	}
	return ""
}

// telling matches the phrases of a plan that the import reads. They hold only
// Flink's own words and numbers, where the rest can quote a query's literals.
var telling = regexp.MustCompile(strings.Join([]string{
	`(?:Tumbling|Sliding)(?:Event|Processing)TimeWindows\(\d+(?:, \d+)?\)`,
	`(?:Tumbling|Sliding)GroupWindow`, `\b(?:TUMBLE|HOP|CUMULATE)\(`,
	`\b(?:size|slide|step|interval)=\[\d+ ?(?:ms|s|min|h|d)\]`,
	`, \d+(?:, \d+)?\)\], (?:properties|select)`,        // the lengths that end a group window
	`(?i:time_col=\[_?proc)`,                            // the only sign that a SQL window goes by the clock
	`\basync=\[(?:true|(?:UN)?ORDERED)`, `\d+ms, \d+\]`, // an asynchronous lookup, and its capacity
}, "|"))

func scrubDescription(description string) string {
	const most = 64
	return strings.Join(telling.FindAllString(description, most), " ")
}
