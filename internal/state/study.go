package state

import (
	"errors"
	"strconv"
	"strings"

	"gnomon/sun"
)

// The most that a study may hold.
const (
	MaxPoints   = 200
	MaxDays     = 366
	maxSpellMin = 240
)

// ChosenSpot is the point whose sun is reported. With no height, it is on the topmost surface.
type ChosenSpot struct {
	Sensor
	// A solar panel there leans by Tilt from the level, and faces Azimuth.
	Tilt, Azimuth float64
	// HasAzimuth says that Azimuth was given. Otherwise the panel faces the equator, wherever the spot goes.
	HasAzimuth bool
}

func chosenSpotRecord(s *ChosenSpot) record {
	azimuth := optional(angle("azimuth", &s.Azimuth, 0), &s.HasAzimuth, func() {})
	azimuth.get = func() any { return s.Azimuth }
	return append(sensorRecord(&s.Sensor), number("tilt", &s.Tilt, 0, 90), azimuth)
}

// faceEquator turns a panel that has no azimuth of its own to the equator.
func faceEquator(s *ChosenSpot) {
	if !s.HasAzimuth {
		s.Azimuth = Equatorward(s.Lat)
	}
}

// Equatorward is the azimuth that a panel faces if nobody says.
func Equatorward(lat float64) float64 {
	if lat < 0 {
		return 0
	}
	return 180
}

// spotField writes null in a link for an azimuth that was not given.
func spotField(to **ChosenSpot) field {
	f := nullable("spot", to, func() ChosenSpot { return ChosenSpot{} }, chosenSpotRecord)
	f.brief = func() any {
		value := f.get()
		if *to != nil && !(*to).HasAzimuth {
			value.(Fields)["azimuth"] = nil
		}
		return value
	}
	return f
}

// SpotOf reads a spot by itself.
func SpotOf(fields any) (ChosenSpot, error) {
	var spot ChosenSpot
	err := chosenSpotRecord(&spot).set("spot", fields)
	faceEquator(&spot)
	dropStaleAnchor(&spot.Sensor)
	return spot, err
}

// MarkedPoint is a row of the table of before and after. With no height, it is on the topmost surface before.
type MarkedPoint struct {
	Name string
	Sensor
}

func markedPointRecord(p *MarkedPoint) record {
	return append(record{text("name", &p.Name, MaxNameBytes)}, sensorRecord(&p.Sensor)...)
}

// Plot is an area whose sun is reported.
type Plot struct {
	Outline Outline
	On      Level
}

// Level says where a plot lies.
type Level string

// A plot on the ground leaves out what buildings cover. One on roofs takes the topmost surface.
const (
	OnGround Level = "ground"
	OnRoofs  Level = "roofs"
)

func plotRecord(p *Plot) record {
	return record{required(outline("outline", &p.Outline)), choice("on", &p.On, OnGround, OnRoofs)}
}

func periodRecord(s *sun.Period) record {
	return record{
		date("from", &s.From), date("to", &s.To), clockTime("start", &s.StartMin), clockTime("end", &s.EndMin), choice("clock", &s.Clock, sun.CivilClock, sun.SolarClock),
		whole("step", &s.StepMin, 1, 120), whole("minSpell", &s.MinSpellMin, 0, maxSpellMin),
		number("minElevation", &s.MinElevation, 0, 89), number("threshold", &s.ThresholdHours, 0, 24),
	}
}

func periodConflict(s *sun.Period) *conflict {
	switch _, days := s.Dates(sun.Date{}); {
	case s.From == (sun.Date{}) && s.To != s.From:
		return &conflict{name: "study.to", reason: "it needs study.from"}
	case days < 1 || days > MaxDays:
		return &conflict{name: "study.to", reason: "it must be from study.from to a year after that"}
	case s.StartMin >= s.EndMin && s.StartMin > 0:
		return &conflict{name: "study.start", reason: "it must be before study.end", fallback: "00:00"}
	case s.EndMin == 0:
		return &conflict{name: "study.end", reason: "it must be after study.start", fallback: "24:00"}
	}
	return nil
}

func date(name string, to *sun.Date) field {
	return checked(name, to, "a date such as 2026-06-21, or null", func(value any) (sun.Date, bool) {
		text, _ := value.(string)
		parsed, err := sun.ParseDate(text)
		return parsed, err == nil || value == nil
	}, func(d sun.Date) any {
		if d == (sun.Date{}) {
			return nil
		}
		return d.String()
	})
}

func clockTime(name string, toMin *int) field {
	return checked(name, toMin, "a time of day from 00:00 to 24:00", func(value any) (int, bool) {
		text, _ := value.(string)
		hourText, minuteText, _ := strings.Cut(strings.TrimSpace(text), ":")
		hour, hourErr := strconv.ParseUint(hourText, 10, 8)
		minute, minuteErr := strconv.ParseUint(minuteText, 10, 8)
		minutes := int(60*hour + minute)
		return minutes, errors.Join(hourErr, minuteErr) == nil && len(minuteText) == 2 && minute < 60 && minutes <= 24*60
	}, func(minutes int) any {
		return strconv.Itoa(100 + minutes/60)[1:] + ":" + strconv.Itoa(100 + minutes%60)[1:]
	})
}
