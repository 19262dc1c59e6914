package sun

import (
	"errors"
	"strings"
	"time"
)

// ParseTime reads an RFC 3339 time, whose seconds may be left out. Its offset
// may not: without one, a clock time does not say where the sun is.
func ParseTime(text string) (time.Time, error) {
	text = strings.Replace(strings.ToUpper(strings.TrimSpace(text)), " ", "T", 1)
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04Z07:00"} {
		if instant, err := time.Parse(layout, text); err == nil {
			return instant, nil
		}
	}
	return time.Time{}, errors.New("must be a time with its offset from UTC, such as 2026-06-21T17:30:00+02:00")
}
