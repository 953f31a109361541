package hazard

import (
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/ckptsim/ckptsim/internal/scenario/flinkconf"
	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/model"
)

type row struct {
	id       string // of the rows that share one, the first that holds for an option counts
	sign     sign
	versions func(flinkconf.Version) bool // those that have the hazard; nil is all
	setting  setting
	harm     Harm
	why      string
	mend     string
	source   string
	// needs is an option that turns a refusal into a risk, and ifSet the mend once it is true.
	needs, ifSet string
}

const keepAligned = "keep checkpoints aligned, and shorten them with buffer debloating"

var table = []row{
	{
		id: "iceberg-unaligned", setting: unaligned, harm: LosesData,
		sign:   either(operator(`iceberg ?(\w+ )?(stream ?writer|files? ?committ?er)`), except(sinkOf("iceberg"), sinkV2)),
		why:    "in Iceberg's FlinkSink (v1), a barrier can overtake the list of written files on its way to the committer, and a restore then drops those files",
		mend:   keepAligned,
		source: "apache/iceberg issue 15846",
	},
	{
		id: "hudi-unaligned", setting: unaligned, harm: LosesData,
		sign:   either(operator(`(stream|bucket|hoodie append) ?write\b|bucket assigner:`), sinkOf("hudi|hoodie")),
		why:    "after a restore, Hudi's copy-on-write writer can take an in-flight record for the first of a new file, which then hides the old file's records",
		mend:   keepAligned,
		source: "apache/hudi issue 19763",
	},
	{
		id: "paimon-unaligned", sign: paimon, setting: unaligned, harm: Refused,
		why:    "Paimon's sink does not start with them, unless it commits from its coordinator",
		mend:   keepAligned,
		source: "apache/paimon issue 3895 and pull request 9451",
	},
	{
		id: "paimon-at-least-once", sign: paimon, setting: atLeastOnce, harm: Refused,
		why:    "Paimon's sink starts only in exactly-once mode",
		mend:   "set execution.checkpointing.mode to EXACTLY_ONCE",
		source: "apache/paimon pull request 352",
	},
	{
		id: "statefun-unaligned", sign: operator(`feedback union\b`), setting: unaligned, harm: Refused,
		why:    "Stateful Functions does not start with them",
		mend:   keepAligned,
		source: "the configuration check of apache/flink-statefun",
	},
	{
		id: "custom-partitioner", sign: inputBy(model.Custom), setting: unaligned, harm: Refused, needs: flinkconf.KeyForced,
		why:    "it has a custom partitioner, so a rescale may restore in-flight records to the wrong subtask",
		ifSet:  "rescale only from a savepoint",
		mend:   "Flink starts the job only if " + flinkconf.KeyForced + " is true, and it must then be rescaled only from a savepoint",
		source: "Flink's StreamingJobGraphGenerator",
	},
	{
		id: "committer-unaligned", setting: unaligned, harm: Unsafe,
		versions: func(v flinkconf.Version) bool { return v.SinkEdges() == model.SinkEdgesNone },
		sign:     both(either(committerHead, inSink), inputBy(model.Hash, model.Rebalance, model.Shuffle, model.Global)),
		why:      "before Flink 1.19.2 and 1.20.1, a barrier can overtake what a sink's writer sends to its committer, so a checkpoint can complete without committing it",
		mend:     "upgrade Flink, or keep checkpoints aligned",
		source:   "FLINK-36287, apache/flink pull request 25353",
	},
	kafkaRow(longInterval), kafkaRow(longPause), kafkaRow(longTimeout), kafkaRow(longGap),
	committerRow(longInterval), committerRow(longPause), committerRow(longGap),
}

// kafkaRow is for a setting that keeps a transaction open too long.
func kafkaRow(s setting) row {
	return row{
		id: "kafka-transaction", sign: sinkOf("kafka"), setting: s, harm: LosesData,
		why:    "an exactly-once Kafka sink keeps a transaction open until a checkpoint completes, and " + kafkaLimit,
		mend:   "keep the time between completed checkpoints, with a restart on top, well under the sink's transaction.timeout.ms",
		source: "the documentation of KafkaSink",
	}
}

// committerRow is the same for a sink that may be Kafka's: unless its author names it,
// that is only "Sink: Writer -> Sink: Committer".
func committerRow(s setting) row {
	r := kafkaRow(s)
	r.sign, r.harm = either(commits, operator(`: committer\b`)), Unsafe
	r.why = "this sink commits only when a checkpoint completes; if it writes to Kafka, " + kafkaLimit
	return r
}

const (
	// transactionLimit is the default of a Kafka broker's transaction.max.timeout.ms.
	transactionLimit = 15 * time.Minute

	kafkaLimit = "Kafka drops a transaction at its timeout, which brokers limit to 15 min by default"
)

// A sign is what a vertex shows of a connector or a partitioner.
type sign func(model.Vertex) bool

var (
	// Flink's own sinks end their operators' names so: "orders: Writer", "orders: Global Committer".
	sinkV2 = operator(`: (writer|(global )?committer)\b`)
	// Paimon's are "Writer : orders" and "Global Committer : orders".
	paimon = either(except(operator(`global ?committer`), operator(`: global committer`)), sinkOf("paimon"))
	// committerHead is a chain that starts inside a sink, after the writer.
	committerHead = except(operator(`: ((global )?committer|compactor)`), operator(`: writer\b`))
)

var separators = strings.NewReplacer("-", " ", "_", " ")

// operator looks for a pattern in a vertex's name and label. They are in lower
// case for that, with a blank for each - and _. The pattern must start a word.
func operator(pattern string) sign {
	if !strings.HasPrefix(pattern, ":") {
		pattern = `\b(?:` + pattern + `)`
	}
	re := regexp.MustCompile(pattern)
	return func(v model.Vertex) bool { return re.MatchString(words(v)) }
}

func words(v model.Vertex) string {
	return separators.Replace(strings.ToLower(v.Name + "\n" + v.Label))
}

// notASink matches an operator that reads, up to the next one of its chain.
var notASink = regexp.MustCompile(`[^>\n]*(source|consumer|reader|lookup)[^>\n]*`)

// sinkOf finds a vertex that its author named after the system that it writes to.
// A source counts only if a sink is chained to it.
func sinkOf(system string) sign {
	named, writes := regexp.MustCompile(system), operator(`\w*(sink|writer|producer)`)
	return func(v model.Vertex) bool {
		return named.MatchString(notASink.ReplaceAllString(words(v), "")) && (len(v.Inputs) > 0 || writes(v))
	}
}

func inputBy(partitions ...model.Partition) sign {
	return func(v model.Vertex) bool {
		return slices.ContainsFunc(v.Inputs, func(in model.Input) bool { return slices.Contains(partitions, in.Partition) })
	}
}

func inSink(v model.Vertex) bool {
	return slices.ContainsFunc(v.Inputs, func(in model.Input) bool { return in.InSink })
}

func commits(v model.Vertex) bool { return v.Committer }

func either(a, b sign) sign { return func(v model.Vertex) bool { return a(v) || b(v) } }
func both(a, b sign) sign   { return func(v model.Vertex) bool { return a(v) && b(v) } }
func except(a, b sign) sign { return func(v model.Vertex) bool { return a(v) && !b(v) } }

// state is a job, and what a run of it showed.
type state struct {
	model.Job
	gap time.Duration // the longest time without a completed checkpoint
}

// A setting returns the option that makes a row hold, with words for it, or else "".
type setting func(state) (key, words string)

func unaligned(s state) (key, words string) {
	if !flinkconf.Unaligned(s.Job) {
		return "", ""
	}
	return flinkconf.KeyUnaligned, "the use of unaligned checkpoints"
}

func atLeastOnce(s state) (key, words string) {
	on := s.Checkpointing.Mode == model.AtLeastOnce
	if s.Policy.New != nil {
		on = s.Policy.AtLeastOnce
	}
	if !on || s.Checkpointing.Interval == 0 {
		return "", ""
	}
	return flinkconf.KeyMode, "at-least-once mode"
}

func longGap(s state) (key, words string) {
	if s.gap < transactionLimit {
		return "", ""
	}
	return flinkconf.KeyTimeout, "a gap of " + units.Duration(s.gap) + " between completed checkpoints"
}

var (
	longInterval = longOption(flinkconf.KeyInterval, "a checkpoint interval of ", func(c model.Checkpointing) time.Duration { return c.Interval })
	longPause    = longOption(flinkconf.KeyMinPause, "a minimum pause of ", func(c model.Checkpointing) time.Duration { return c.MinPause })
)

// longOption is an option that makes a long gap.
func longOption(option, lead string, of func(model.Checkpointing) time.Duration) setting {
	return func(s state) (key, words string) {
		if d := of(s.Checkpointing); s.Checkpointing.Interval > 0 && d >= transactionLimit {
			return option, lead + units.Duration(d)
		}
		return "", ""
	}
}

// longTimeout only allows a long gap, so a timeout of the limit itself passes.
func longTimeout(s state) (key, words string) {
	if c := s.Checkpointing; c.Interval > 0 && c.Timeout > transactionLimit {
		return flinkconf.KeyTimeout, "a checkpoint that takes up its timeout of " + units.Duration(c.Timeout)
	}
	return "", ""
}
