package main

import (
	"encoding/json"
	"os"
	"time"

	"gnomon/globe"
	"gnomon/raycast"
	"gnomon/source"
	"gnomon/sun"
)

// writeHours casts an exact ray for each minute of the day, from the surface that each of a lattice of pixels shows.
// It shares no sum with package study, so that it can judge those too.
func writeHours(caster *raycast.Caster, o *options, rayAt func(x, y int) globe.Ray) error {
	date, err := sun.ParseDate(o.Date)
	if err != nil {
		return err
	}
	start, end := source.ZoneAt(o.Camera[0], o.Camera[1]).Day(date)
	var pixels [][3]float64
	for y := o.Every / 2; y < o.Size[1]; y += o.Every {
		for x := o.Every / 2; x < o.Size[0]; x += o.Every {
			point, found := surfaceAlong(caster, rayAt(x, y))
			if !found {
				continue
			}
			place := globe.PlaceOf(point)
			minutes := 0.0
			for instant := start.Add(time.Minute / 2); instant.Before(end); instant = instant.Add(time.Minute) {
				toSun := sun.Direction(instant, place)
				if toSun.Dot(place.Up()) > -0.06 && caster.Sunlit(place, toSun) {
					minutes++
				}
			}
			pixels = append(pixels, [3]float64{float64(x), float64(y), minutes / 60})
		}
	}
	return json.NewEncoder(os.Stdout).Encode(pixels)
}
