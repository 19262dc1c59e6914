package memo_test

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"

	"gnomon/internal/tiling/memo"
)

// gate is a computation that lasts until it is opened or cancelled.
type gate struct {
	open               chan struct{}
	started, cancelled int
}

// pass hides a cancellation behind a wrong value, as careless code would.
func (g *gate) pass(ctx context.Context) (string, error) {
	g.started++
	select {
	case <-g.open:
		return "whole", nil
	case <-ctx.Done():
		g.cancelled++
		return "partial", nil
	}
}

type getter = func(context.Context) (string, error)

func eachKind(t *testing.T, test func(*testing.T, *gate, getter)) {
	kept := &gate{}
	cached := memo.New(1<<20, func(string) int { return 0 }, func(ctx context.Context, _ int) (string, error) {
		return kept.pass(ctx)
	})
	once := &gate{}
	for g, get := range map[*gate]getter{
		kept: func(ctx context.Context) (string, error) { return cached(ctx, 1) },
		once: memo.Once(once.pass),
	} {
		synctest.Test(t, func(t *testing.T) {
			g.open = make(chan struct{})
			test(t, g, get)
		})
	}
}

// visit starts a caller, and returns what makes it leave.
func visit(t *testing.T, get getter) (leave func()) {
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		if value, err := get(ctx); !errors.Is(err, context.Canceled) {
			t.Errorf("a caller that left got %q, %v", value, err)
		}
	}()
	synctest.Wait()
	return func() {
		cancel()
		synctest.Wait()
	}
}

func TestACallerThatStaysIsAnswered(t *testing.T) {
	eachKind(t, func(t *testing.T, g *gate, get getter) {
		leave := visit(t, get)
		go func() {
			synctest.Wait()
			leave()
			close(g.open)
		}()
		if value, err := get(t.Context()); value != "whole" || err != nil || g.started != 1 || g.cancelled != 0 {
			t.Errorf("got %q, %v from %+v", value, err, g)
		}
	})
}

func TestWorkStopsWithTheLastCallerAndIsNotKept(t *testing.T) {
	eachKind(t, func(t *testing.T, g *gate, get getter) {
		first := visit(t, get)
		second := visit(t, get)
		first()
		second()
		if g.started != 1 || g.cancelled != 1 {
			t.Errorf("after both left: %+v", g)
		}
		close(g.open)
		for range 2 {
			if value, err := get(t.Context()); value != "whole" || err != nil || g.started != 2 {
				t.Errorf("got %q, %v from %+v", value, err, g)
			}
		}
	})
}

func TestAPanicReachesTheCaller(t *testing.T) {
	defer func() {
		if recover() == nil {
			t.Error("it was lost")
		}
	}()
	_, _ = memo.Once(func(context.Context) (int, error) { panic("broken") })(t.Context())
}
