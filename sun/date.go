package sun

import (
	"errors"
	"strings"
	"time"
)

// DayS is the length of a day on which the clocks do not change.
const DayS = 86400

// Date is a day of the Gregorian calendar. The zero value is none.
type Date struct {
	Year  int
	Month time.Month
	Day   int
}

// ParseDate reads a date such as 2026-06-21.
func ParseDate(text string) (Date, error) {
	midnight, err := time.Parse(time.DateOnly, strings.TrimSpace(text))
	if err != nil || midnight.Year() < 1 {
		return Date{}, errors.New("must be a date such as 2026-06-21")
	}
	return DateOf(midnight), nil
}

// DateOf returns the date that a time shows at its own offset.
func DateOf(t time.Time) (d Date) {
	d.Year, d.Month, d.Day = t.Date()
	return d
}

// UTC returns the date's midnight in Greenwich.
func (d Date) UTC() time.Time { return time.Date(d.Year, d.Month, d.Day, 0, 0, 0, 0, time.UTC) }

func (d Date) String() string { return d.UTC().Format(time.DateOnly) }

// Plus returns the date some days later.
func (d Date) Plus(days int) Date { return DateOf(d.UTC().AddDate(0, 0, days)) }

// DaysTo is negative for an earlier date.
func (d Date) DaysTo(other Date) int { return int((other.UTC().Unix() - d.UTC().Unix()) / DayS) }
