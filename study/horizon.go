package study

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"gnomon/sun"
)

// skylineStepHours is the sun's way through a degree, and so what any skyline may be off by.
const skylineStepHours = 4.0 / 60

// Skyline is the one line that best stands for a point's sky.
type Skyline struct {
	// Elevations has one for each degree, clockwise from north, and none below the level.
	Elevations []float64
	// Difference is nil unless gaps under things, which no skyline can hold, change the hours of sun.
	Difference *SkylineDifference
}

// SkylineDifference compares the hours of sun that a skyline gives with the true ones.
type SkylineDifference struct {
	Date HoursPair `json:"date"`
	Year HoursPair `json:"year"`
	// MaxDayHours is the largest difference on any day of the year.
	MaxDayHours float64 `json:"maxDay"`
}

// HoursPair is some hours of sun, as a skyline gives them and as they are.
type HoursPair struct {
	Skyline float64 `json:"skyline"`
	True    float64 `json:"true"`
}

// File is what PVGIS takes.
func (s *Skyline) File() (file []byte) {
	for _, elevation := range s.Elevations {
		file = append(file, fixed(elevation, 1)+"\n"...)
	}
	return file
}

// HorizonFile returns the skyline's file, and the caveats that it has no room for.
func (r *Report) HorizonFile() (file []byte, caveats []string) {
	skyline := r.Skyline()
	if skyline.Difference != nil {
		caveats = append(caveats, skyline.Difference.String())
	}
	return skyline.File(), append(caveats, r.Data.Caveats()...)
}

// String is in ASCII, for a header.
func (d *SkylineDifference) String() string {
	return fmt.Sprintf("A horizon file cannot show a roof, bridge or crown with sky beneath it, "+
		"so it has the nearest skyline instead. "+
		"That gives %.1f hours of sun on the date, where there are %.1f, and %.0f in the year, where there are %.0f; "+
		"the largest difference on a day is %.1f hours.",
		d.Date.Skyline, d.Date.True, d.Year.Skyline, d.Year.True, d.MaxDayHours)
}

// sunMinute is where the sun is seen in one minute of daylight.
type sunMinute struct {
	azimuth, elevation float32
	yearDay            uint16
	lit                bool
}

// Skyline is the top of what is in the way, but where there are gaps under that. There it is the elevation
// that misjudges the fewest hours of the year's sun, and among those the one that best keeps the sky's light.
// The report should be one with the year.
func (r *Report) Skyline() Skyline {
	skyline := Skyline{Elevations: make([]float64, len(r.horizon))}
	gapped := map[int][]sunMinute{}
	for degree, top := range r.horizon {
		top = max(top, 0)
		skyline.Elevations[degree] = top
		if even, hasGap := r.dial.evenSkyline(degree, top); hasGap {
			skyline.Elevations[degree] = even
			gapped[degree] = nil
		}
	}
	if len(gapped) == 0 {
		return skyline
	}
	minutes := r.dial.sunMinutes(r.date.Year)
	for _, minute := range minutes {
		degree := int(math.Round(float64(minute.azimuth))) % 360
		if column, hasGap := gapped[degree]; hasGap {
			gapped[degree] = append(column, minute)
		}
	}
	for degree, column := range gapped {
		low, high := bestRange(column)
		skyline.Elevations[degree] = rounded(mgl64.Clamp(skyline.Elevations[degree], low, high), 10)
	}
	if difference := skyline.difference(minutes, r.date); difference.MaxDayHours > skylineStepHours {
		skyline.Difference = difference
	}
	return skyline
}

// isOpen is sees by the terrain's skyline alone. It reads no tile, and so cannot fail.
func (k *sky) isOpen(azimuth, elevation float64) bool {
	i := columnOf(azimuth) % columns
	return elevation > max(k.floors[i], k.terrain[i]) && !k.isRivalled(i, azimuth, elevation)
}

// evenSkyline returns the elevation that leaves a level panel as much sky as it has at an azimuth,
// and whether any of that sky lies under the top of what is in the way.
func (k *sky) evenSkyline(degree int, top float64) (elevation float64, hasGap bool) {
	const step = 0.25
	// The diffuse light from below an elevation goes as the square of its sine.
	shareBelow := func(elevation float64) float64 { return math.Pow(math.Sin(mgl64.DegToRad(elevation)), 2) }
	closedShare := shareBelow(top)
	for high := top - step; high > step; high -= step {
		if k.isOpen(float64(degree), high-step/2) {
			closedShare -= shareBelow(high) - shareBelow(high-step)
			hasGap = true
		}
	}
	return mgl64.RadToDeg(math.Asin(math.Sqrt(max(closedShare, 0)))), hasGap
}

func (d *dial) sunMinutes(year int) (minutes []sunMinute) {
	for date := (sun.Date{Year: year, Month: time.January, Day: 1}); date.Year == year; date = date.Plus(1) {
		yearDay := uint16(date.UTC().YearDay())
		for _, seen := range d.sunsOf(date) {
			azimuth := math.Mod(seen.azimuth+360, 360)
			lit := d.isOpen(azimuth, seen.elevation)
			if lit || seen.elevation > 0 {
				minutes = append(minutes, sunMinute{float32(azimuth), float32(seen.elevation), yearDay, lit})
			}
		}
	}
	return minutes
}

// bestRange returns the elevations at which a skyline misjudges the fewest of a column's minutes.
func bestRange(column []sunMinute) (low, high float64) {
	slices.SortFunc(column, func(a, b sunMinute) int { return cmp.Compare(a.elevation, b.elevation) })
	// Raising the skyline over a minute mends it if it is shaded, and spoils it if it is lit.
	var mended, maxMended, below int
	for i, minute := range column {
		if minute.lit {
			mended--
			continue
		}
		mended++
		if mended > maxMended {
			maxMended = mended
			below = i + 1
		}
	}
	high = 90
	if below > 0 {
		low = max(float64(column[below-1].elevation), 0)
	}
	if below < len(column) {
		high = max(float64(column[below].elevation), 0)
	}
	return low, high
}

// difference reads the skyline as straight between its degrees.
func (s *Skyline) difference(minutes []sunMinute, date sun.Date) *SkylineDifference {
	var days [367]HoursPair
	for _, minute := range minutes {
		degree, share := math.Modf(float64(minute.azimuth))
		skyline := (1-share)*s.Elevations[int(degree)%360] + share*s.Elevations[int(degree+1)%360]
		if float64(minute.elevation) > skyline {
			days[minute.yearDay].Skyline += 1.0 / 60
		}
		if minute.lit {
			days[minute.yearDay].True += 1.0 / 60
		}
	}
	difference := &SkylineDifference{Date: days[date.UTC().YearDay()]}
	for _, day := range days {
		difference.Year.Skyline += day.Skyline
		difference.Year.True += day.True
		difference.MaxDayHours = max(difference.MaxDayHours, math.Abs(day.Skyline-day.True))
	}
	return difference
}
