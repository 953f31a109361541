package model

// RecordByRecord is the plain reference, in which every record has its event.
var RecordByRecord = Options{recordByRecord: true}
