package model

import "time"

// Reference runs a job with every shortcut off. Each record has its own event,
// is written to its buffer on its own, and each credit travels as a message.
var Reference = Options{reference: true}

// AsForAnHour reduces a job as far as if it ran for an hour.
var AsForAnHour = Options{Detail: Reduced, horizon: time.Hour}

// Coarsest reduces a job to the fewest subtasks, however little work it is.
var Coarsest = Options{Detail: Reduced, horizon: 1000 * time.Hour}

// SecondsPerRecord is the estimate by which a reduced run finds the bottleneck.
var SecondsPerRecord = Job.secondsPerRecord

// ReducedReference is [Reference] for a reduced run.
var ReducedReference = Options{Detail: Reduced, reference: true}
