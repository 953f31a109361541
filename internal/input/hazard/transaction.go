package hazard

import (
	"fmt"
	"time"

	"github.com/ckptsim/ckptsim/internal/input/flinkconf"
	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/model"
)

const (
	// BrokerLimit is the default of a Kafka broker's transaction.max.timeout.ms. It is
	// only a ceiling: a sink's own timeout may be far shorter.
	BrokerLimit = 15 * time.Minute
	// shortTransaction is half the default timeout of a Kafka producer, so that any sink bears it.
	shortTransaction = 30 * time.Second
)

var (
	kafka = sinkOf("kafka")
	// Unless its author names it, Kafka's sink is only "Sink: Writer -> Sink: Committer".
	mayBeKafka = either(kafka, except(either(commits, operator(`: committer\b`)), sinkOf(`\bfile|parquet|iceberg|paimon|hudi|hive|jdbc|compactor`)))
)

// TransactionLimit is how long a transaction of a vertex may stay open. It reports
// false for a vertex that opens none, or none that time out.
func TransactionLimit(v model.Vertex) (limit time.Duration, ok bool) {
	switch {
	case v.Guarantee != "" && v.Guarantee != model.GuaranteeExactlyOnce:
		return 0, false
	case v.TransactionTimeout > 0:
		return v.TransactionTimeout, true
	}
	return BrokerLimit, mayBeKafka(v)
}

// SureTransactionLimit is [TransactionLimit] for a sink that is known to open transactions that time out.
func SureTransactionLimit(v model.Vertex) (limit time.Duration, sure bool) {
	limit, ok := TransactionLimit(v)
	return limit, ok && unless(v) == ""
}

// eachSink asks a rule about each vertex that may open transactions. It keeps
// the gravest answer, and of those the one with the shortest limit.
func eachSink(s Setup, rule func(v model.Vertex, limit time.Duration) (Hazard, bool)) (found []Hazard) {
	for _, v := range s.Job.Vertices {
		limit, ok := TransactionLimit(v)
		if !ok || !s.checkpoints() {
			continue
		}
		h, ok := rule(v, limit)
		if ok && (found == nil || h.Bearing < found[0].Bearing || h.Bearing == found[0].Bearing && h.Within < found[0].Within) {
			found = []Hazard{h}
		}
	}
	return found
}

func sinkName(v model.Vertex) string { return mayBeKafka.nameIn(v) }

// unless says on what a sink's hazard depends, and is "" if all is known.
func unless(v model.Vertex) string {
	switch {
	case v.TransactionTimeout > 0, v.Guarantee != "" && kafka(v):
		return ""
	case v.Guarantee != "":
		return "if it writes to Kafka"
	case kafka(v):
		return "if exactly-once"
	}
	return "if exactly-once to Kafka"
}

// tooLong is the hazard of a transaction that something keeps open past its limit.
func tooLong(v model.Vertex, limit time.Duration, key, cause string) Hazard {
	h := Hazard{
		ID: IDTransaction, Key: key, Seen: sinkName(v), Harm: LosesData, Bearing: Problem, Within: limit,
		Why:  "Kafka drops a transaction after " + units.Duration(limit),
		Mend: "commit more often, or raise transaction.timeout.ms",
	}
	if v.TransactionTimeout == 0 {
		h.Why += " at most, by default"
		h.Mend = "commit more often, or state its transaction-timeout"
	}
	h.claim = fmt.Sprintf("%s can lose data with %s", cause, units.Quote(h.Seen))
	if condition := unless(v); condition != "" {
		h.Harm, h.Bearing = Unsafe, Doubt
		h.claim = fmt.Sprintf("%s is unsafe with %s, but only %s", cause, units.Quote(h.Seen), condition)
		if v.Guarantee == "" {
			h.Mend = "state its delivery-guarantee"
		}
	}
	return h
}

func rareCommits(s Setup) []Hazard {
	period, key, words := s.period()
	return eachSink(s, func(v model.Vertex, limit time.Duration) (Hazard, bool) {
		return tooLong(v, limit, key, words+units.Duration(period)), period >= limit
	})
}

// patientCheckpoints is for a checkpoint timeout that lets a transaction grow too
// old. That does no harm while checkpoints are quick.
func patientCheckpoints(s Setup) []Hazard {
	timeout := s.Job.Checkpointing.Timeout
	return eachSink(s, func(v model.Vertex, limit time.Duration) (Hazard, bool) {
		h := tooLong(v, limit, flinkconf.KeyTimeout, "a checkpoint that takes up its timeout of "+units.Duration(timeout))
		h.Bearing, h.Unwise, h.Quiet, h.Within, h.Mend = Caveat, true, !s.Config.IsSet(flinkconf.KeyTimeout), 0, ""
		return h, timeout > limit && (v.TransactionTimeout > 0 || kafka(v))
	})
}

func pastTheBrokers(s Setup) []Hazard {
	return eachSink(s, func(v model.Vertex, limit time.Duration) (Hazard, bool) {
		return Hazard{
			ID: "broker-limit", Seen: sinkName(v), Harm: Refused, Bearing: Caveat, Quiet: true,
			claim: fmt.Sprintf("%s starts only if the brokers' transaction.max.timeout.ms allows %s", units.Quote(sinkName(v)), units.Duration(limit)),
		}, limit > BrokerLimit
	})
}

func longTransactions(s Setup, seen Seen) []Hazard {
	return eachSink(s, func(v model.Vertex, limit time.Duration) (Hazard, bool) {
		age := seen.Transaction(v.Name)
		if age >= limit {
			return tooLong(v, limit, flinkconf.KeyTimeout, "a transaction that is open for "+units.Duration(age)), true
		}
		h := Hazard{ID: "transaction-timeout", Key: flinkconf.KeyTimeout, Seen: sinkName(v), Harm: Unsafe, Bearing: Caveat, Quiet: true}
		h.claim = fmt.Sprintf("%s needs a transaction.timeout.ms of over %s, plus any outage", units.Quote(h.Seen), units.Duration(age))
		if condition := unless(v); condition != "" {
			h.claim = condition + ", " + h.claim
		}
		if v.TransactionTimeout > 0 {
			return h, age > limit/2
		}
		return h, age >= shortTransaction
	})
}
