package viewer

import (
	"errors"
	"fmt"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"gnomon/globe"
	"gnomon/internal/server/zones"
	"gnomon/internal/state"
	"gnomon/internal/viewer/clock"
	"gnomon/sun"
)

var (
	haight   = globe.Place{Lon: -122.4469, Lat: 37.77}
	langtang = globe.Place{Lon: 85.515, Lat: 28.21}
	vienna   = globe.Place{Lon: 16.37, Lat: 48.21}
)

// slowZones is a page whose requests for zones wait until a test answers them.
type slowZones struct {
	*page
	pending []func(fails bool)
	changes int
}

func (p *slowZones) Changed() { p.changes++ }

// WakeForFrame paints 60 times a second.
func (p *slowZones) WakeForFrame() { p.Wake(16) }

func (p *slowZones) FetchZone(lon, lat float64, done func(sun.Zone, error)) {
	p.pending = append(p.pending, func(fails bool) {
		if fails {
			done(sun.Zone{}, errors.New("failed"))
		} else {
			done(zones.At(lon, lat), nil)
		}
	})
}

// openSlowZones returns a small viewer with a time bar, which has asked for its first zone.
func openSlowZones(t testing.TB, query string) *slowZones {
	p := &slowZones{page: openPage(t, demoHandler(), query)}
	p.Viewer = New(p, p.State(), demoImagery())
	p.SetDevice(p.device)
	p.Resize(32, 18)
	p.Clock.Day(p.Frame.PlaceInView())
	p.runFor(100)
	return p
}

func (p *slowZones) answer(index int, fails bool) {
	reply := p.pending[index]
	p.pending = slices.Delete(p.pending, index, index+1)
	reply(fails)
}

// settleAnswering gives every request the same outcome until the viewer is idle.
func (p *slowZones) settleAnswering(t rapid.TB, fails bool) {
	t.Helper()
	idle := false
	p.Scheduler.Idle(func() { idle = true })
	for untilMs := p.nowMs + 60_000; !idle; p.runFor(500) {
		for len(p.pending) > 0 {
			p.answer(0, fails)
		}
		if p.nowMs > untilMs {
			t.Fatal("the viewer never became idle")
		}
	}
}

func (p *slowZones) bar() string {
	day := p.Clock.Day(p.Frame.PlaceInView())
	return fmt.Sprint(day["date"], " ", day["clock"])
}

func (p *slowZones) wantTime(t *testing.T, want string) {
	t.Helper()
	if p.settleAnswering(t, false); p.state.Time != want {
		t.Errorf("the time is %s, not %s", p.state.Time, want)
	}
}

func TestNoonSetOnTheWayIsNoonOnArrival(t *testing.T) {
	for _, afterMs := range []float64{0, 300, 2000} {
		p := openSlowZones(t, mountains)
		p.settleAnswering(t, false)
		p.Visit(haight, 800, true, true)
		p.runFor(afterMs)
		p.Clock.ShowMinute(12 * 60)
		p.wantTime(t, "2026-11-05T12:00:00-08:00")
	}
}

func TestASearchThatIsStoppedAtItsStartKeepsTheClock(t *testing.T) {
	p := openSlowZones(t, mountains)
	p.settleAnswering(t, false)
	p.Visit(haight, 800, true, true)
	p.answer(0, false)
	p.runFor(20)
	p.Camera.Key("+", false)
	p.wantTime(t, "2026-11-05T16:52:00+05:45")
}

func TestAClockSetBeforeTheFirstZoneIsThatOfThePlace(t *testing.T) {
	p := openSlowZones(t, "camera=16.37,48.21,20000,0,-90&time=2026-06-21T23:30:00Z")
	p.Clock.ShowClock(sun.Date{Year: 2026, Month: time.December, Day: 21}, 9*3600)
	p.wantTime(t, "2026-12-21T09:00:00+01:00")
}

func TestAClockThatIsSkippedOnlyOnTheWayIsKept(t *testing.T) {
	p := openSlowZones(t, "camera=16.37,48.21,20000,0,-90&time=2026-03-29T12:00:00Z")
	p.settleAnswering(t, false)
	p.Visit(langtang, 20_000, true, true)
	p.Clock.ShowClock(sun.Date{Year: 2026, Month: time.March, Day: 29}, 2*3600+1800)
	p.wantTime(t, "2026-03-29T02:30:00+05:45")
}

func TestTheSecondOfARepeatedHourSurvivesAGlideInItsZone(t *testing.T) {
	p := openSlowZones(t, "camera=11.4,47.27,20000,0,-90&time=2026-10-25T12:00:00Z")
	p.settleAnswering(t, false)
	p.Visit(vienna, 20_000, true, true)
	p.Clock.ShowMinute(210)
	p.wantTime(t, "2026-10-25T02:30:00+01:00")
}

func TestAfterArrivalMovingTheCameraKeepsTheInstant(t *testing.T) {
	p := openSlowZones(t, mountains)
	p.settleAnswering(t, false)
	p.Visit(vienna, 20_000, true, true)
	p.settleAnswering(t, false)
	p.Clock.ShowMinute(12 * 60)
	p.Visit(haight, 20_000, true, false)
	if p.wantTime(t, "2026-11-05T12:00:00+01:00"); p.bar() != "2026-11-05 03:00" {
		t.Errorf("the bar shows %s", p.bar())
	}
}

func TestASearchKeepsASunPlacedByHand(t *testing.T) {
	p := openSlowZones(t, mountains+"&sun=200,30")
	p.settleAnswering(t, false)
	p.Visit(vienna, 20_000, true, true)
	if p.wantTime(t, "2026-11-05T16:52:00+01:00"); !p.state.Sun.Placed {
		t.Error("the time has taken the sun back")
	}
}

func TestAZoneThatCannotBeHadIsSaidUntilItComes(t *testing.T) {
	p := openSlowZones(t, street)
	changes := p.changes
	p.answer(0, true)
	if p.Clock.Day(p.Frame.PlaceInView())["zoneFailed"] != true || p.changes == changes {
		t.Errorf("zoneFailed is %v, after %d changes", p.Clock.Day(p.Frame.PlaceInView())["zoneFailed"], p.changes-changes)
	}
	if p.settleAnswering(t, true); len(p.problems) > 0 {
		t.Errorf("with no map, it reports %q", p.problems)
	}
	p.visit(t, noonMap[1:])
	if p.settleAnswering(t, true); len(p.problems) != 1 || !p.mapIsIncomplete() {
		t.Errorf("with a map, it reports %q and %v", p.problems, p.Stats()["hours"])
	}
	p.runFor(2 * clock.ZoneRetryMs)
	p.settleAnswering(t, false)
	if p.Clock.Day(p.Frame.PlaceInView())["zoneFailed"] != false || len(p.problems) > 0 || p.mapIsIncomplete() {
		t.Errorf("with the zone, it reports %q and %v", p.problems, p.Stats()["hours"])
	}
}

func TestLeavingAMapTakesBackItsLackOfAZone(t *testing.T) {
	p := openSlowZones(t, street+noonMap)
	p.settleAnswering(t, true)
	reported := len(p.problems)
	p.visit(t, "view=shaded")
	if p.settleAnswering(t, true); reported != 1 || len(p.problems) > 0 {
		t.Errorf("%d problems became %q", reported, p.problems)
	}
}

func TestEachSettingOfTheTimeIsCountedEvenIfItChangesNothing(t *testing.T) {
	p := openSlowZones(t, mountains)
	stop := state.Fields{"at": 0.0, "time": p.state.Time, "camera": p.state.Fields()["camera"]}
	if err := p.Set(state.Fields{"tour": state.Fields{"stops": []any{stop}}}); err != nil {
		t.Fatal(err)
	}
	setters := map[string]func(){
		"set":        func() { _ = p.Set(state.Fields{"time": p.state.Time}) },
		"showMinute": func() { p.Clock.ShowMinute(16*60 + 52) },
		"showClock":  func() { p.Clock.ShowClock(sun.DateOf(p.state.Instant), sun.ClockS(p.state.Instant)) },
		"showNow":    func() { p.Clock.ShowInstant(p.state.Instant) },
		"showTour":   func() { p.ShowTour(0, true) },
	}
	for name, setTime := range setters {
		before := p.Clock.Sets()
		if setTime(); p.Clock.Sets() != before+1 {
			t.Errorf("%s took the count from %d to %d", name, before, p.Clock.Sets())
		}
	}
}
