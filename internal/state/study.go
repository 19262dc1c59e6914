package state

import (
	"errors"
	"strconv"
	"strings"

	"gnomon/study/spec"
	"gnomon/sun"
)

// The most that a study may hold.
const (
	MaxPoints   = 200
	MaxDays     = 366
	maxSpellMin = 240
)

func spotRecord(s *spec.Spot) record {
	azimuth := optional(angle("azimuth", &s.Azimuth, 0), &s.HasAzimuth, func() {})
	azimuth.get = func() any { return s.Azimuth }
	return append(locationRecord(&s.Location), number("tilt", &s.Tilt, 0, 90), azimuth)
}

// faceEquator turns a panel that has no azimuth of its own to the equator.
func faceEquator(s *spec.Spot) {
	if !s.HasAzimuth {
		s.Azimuth = spec.Equatorward(s.Lat)
	}
}

// spotField writes null in a link for an azimuth that was not given.
func spotField(to **spec.Spot) field {
	f := nullable("spot", to, func() spec.Spot { return spec.Spot{} }, spotRecord)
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
func SpotOf(fields any) (spec.Spot, error) {
	var spot spec.Spot
	err := spotRecord(&spot).set("spot", fields)
	faceEquator(&spot)
	dropStaleAnchor(&spot.Location)
	return spot, err
}

func markedPointRecord(p *spec.MarkedPoint) record {
	return append(record{text("name", &p.Name, MaxNameBytes)}, locationRecord(&p.Location)...)
}

func plotRecord(p *spec.Plot) record {
	return record{required(outline("outline", &p.Outline)), choice("on", &p.On, spec.OnGround, spec.OnRoofs)}
}

func periodRecord(s *spec.Study) record {
	return record{
		date("from", &s.From), date("to", &s.To), clockTime("start", &s.StartMin), clockTime("end", &s.EndMin), choice("clock", &s.Clock, sun.CivilClock, sun.SolarClock),
		whole("step", &s.StepMin, 1, 120), whole("minSpell", &s.MinSpellMin, 0, maxSpellMin),
		number("minElevation", &s.MinElevation, 0, 89), number("threshold", &s.ThresholdHours, 0, 24),
	}
}

func periodConflict(s *spec.Study) *conflict {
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
