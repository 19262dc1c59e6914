package clock

import (
	"sort"
	"time"

	"gnomon/globe"
	"gnomon/internal/state"
	"gnomon/sun"
)

// The sky's light is the number of these that the sun is above: 0 is night, and 4 is day.
var lightElevations = [...]float64{
	sun.AstronomicalElevation, sun.NauticalElevation, sun.CivilElevation, sun.RiseElevation,
}

// Day describes the present civil day at a place, for the time bar. Its minutes count from
// the day's start, so each is one instant even where the clocks change.
func (c *Clock) Day(place globe.Place) state.Fields {
	instant, zone := c.Instant(), c.Zone()
	local := zone.In(instant)
	start, end := zone.Day(sun.DateOf(local))
	minuteOf := func(t time.Time) float64 { return t.Sub(start).Minutes() }

	type change struct {
		sun.Crossing
		light int
	}
	changes := []change{{Crossing: sun.Crossing{Instant: start}}}
	events := []any{}
	for i, elevation := range lightElevations {
		if sun.At(start, place).Elevation > elevation {
			changes[0].light = i + 1
		}
		for _, crossing := range sun.Crossings(start, end, place, elevation) {
			light := i
			if crossing.Rising {
				light++
			}
			changes = append(changes, change{crossing, light})
			if elevation == sun.RiseElevation {
				events = append(events, state.Fields{
					"rises": crossing.Rising, "minute": minuteOf(crossing.Instant), "clock": clockOf(zone, crossing.Instant, end),
				})
			}
		}
	}
	sort.SliceStable(changes, func(i, j int) bool { return changes[i].Instant.Before(changes[j].Instant) })
	lights := make([]any, len(changes))
	for i, c := range changes {
		lights[i] = state.Fields{"from": minuteOf(c.Instant), "light": c.light}
	}

	var polar any
	if len(events) == 0 {
		polar = "night"
		if changes[0].light == len(lightElevations) {
			polar = "day"
		}
	}
	seasons := make([]any, 4)
	for quarter := range seasons {
		seasons[quarter] = zone.DateOf(sun.Season(local.Year(), quarter)).String()
	}
	return state.Fields{
		"zone": zone.Name, "offset": local.Format("-07:00"),
		"date": local.Format(time.DateOnly), "clock": local.Format("15:04"),
		"minute": minuteOf(instant), "minutes": minuteOf(end), "lights": lights, "events": events,
		"polar": polar, "seasons": seasons, "zoneFailed": c.lookup.failed,
	}
}

// clockOf rounds to the minute, but never into the next day.
func clockOf(zone sun.Zone, instant, dayEnd time.Time) string {
	if rounded := instant.Round(time.Minute); rounded.Before(dayEnd) {
		instant = rounded
	}
	return zone.In(instant).Format("15:04")
}
