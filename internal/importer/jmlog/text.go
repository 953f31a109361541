package jmlog

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"regexp"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// HeadSize is how much of a file's start [IsLog] needs.
const HeadSize = 64 << 10

var (
	// otherFormat matches JSON, HTML, a zip archive and a scenario. A log's line may start with [ too.
	otherFormat = regexp.MustCompile(`^\s*(\{|\[\s*[{\]"]|<\D|PK\x03\x04)|(?m:^vertices:)`)
	// logKey matches the key under which a layout or a collector puts a line. No reply of Flink's has one.
	logKey = regexp.MustCompile(`"(message|msg|log|textPayload)"\s*:\s*"`)
	// notLogKey matches what comes first in a dump or a reply, where a job's own options may have any key.
	notLogKey = regexp.MustCompile(`"(rest|archive|execution-config)"\s*:`)
)

// IsLog tells a log from a saved reply by the start of the file. An empty file is none.
func IsLog(head []byte) bool {
	text, err := decode(bytes.NewReader(head))
	if err != nil {
		return false
	}
	head, _ = io.ReadAll(io.LimitReader(text, HeadSize)) // the head ends in the middle of a gzip stream
	return len(bytes.TrimSpace(head)) > 0 && (!otherFormat.Match(head) || logKey.Match(head) && !notLogKey.Match(head))
}

// decode undoes gzip, and the byte order mark, UTF-16 or line ends of an editor or a shell.
func decode(file io.Reader) (io.Reader, error) {
	buffered := bufio.NewReaderSize(file, HeadSize)
	file = buffered
	if magic, _ := buffered.Peek(2); string(magic) == "\x1f\x8b" { // any error comes again with the first line
		unpacked, err := gzip.NewReader(buffered)
		if err != nil {
			return nil, err
		}
		file = unpacked
	}
	return &lineEnds{Reader: transform.NewReader(file, unicode.BOMOverride(transform.Nop))}, nil
}

// lineEnds turns CR and CRLF into LF. A log may be too large to do that in one piece.
type lineEnds struct {
	io.Reader
	afterCR bool
}

func (r *lineEnds) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	if !r.afterCR && bytes.IndexByte(p[:n], '\r') < 0 {
		return n, err
	}
	kept := p[:0]
	for _, c := range p[:n] {
		if c == '\r' {
			kept = append(kept, '\n')
		} else if c != '\n' || !r.afterCR {
			kept = append(kept, c)
		}
		r.afterCR = c == '\r'
	}
	return len(kept), err
}

// longestLine is the most that is kept of a line.
const longestLine = 256 << 10

// lineReader keeps the start and the end of a longer line. A SQL task's name can be that
// long, and Flink's words stand around it.
type lineReader struct {
	*bufio.Reader
	long []byte
}

func (r *lineReader) next() ([]byte, error) {
	line, err := r.ReadSlice('\n')
	if errors.Is(err, bufio.ErrBufferFull) {
		const half = longestLine / 2
		r.long = append(r.long[:0], line...)
		for errors.Is(err, bufio.ErrBufferFull) {
			line, err = r.ReadSlice('\n')
			r.long = append(r.long, line...)
			r.long = append(r.long[:half], r.long[len(r.long)-half:]...)
		}
		line = r.long
	}
	return bytes.TrimSuffix(line, []byte("\n")), err
}
