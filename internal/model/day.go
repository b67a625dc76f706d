package model

import (
	"fmt"
	"time"
)

// ParseDay returns the start of a day in UTC.
func ParseDay(text string) (time.Time, error) {
	day, err := time.Parse(time.DateOnly, text)
	if err != nil {
		return time.Time{}, fmt.Errorf("%q is not a day such as 2030-01-31", text)
	}
	return day, nil
}

// IsOver reports whether a last day has ended. The zero day never does.
func IsOver(day, now time.Time) bool { return !day.IsZero() && !now.Before(day.AddDate(0, 0, 1)) }
