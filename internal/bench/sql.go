package main

import (
	"bufio"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

func init() {
	suites["sql"] = suite{"group the rows of a CSV file, beside sqlite-utils memory and sqlite3", sqlSuite}
}

func sqlSuite(b *bench) error {
	table("Rows", "First query", "Its memory", "Later queries", "`sqlite3` import", "First against it", "Later against it", "`sqlite-utils memory`", "Against first")
	return errors.Join(b.sqlOver(10_000), b.sqlOver(1_000_000))
}

func (b *bench) sqlOver(rows int) error {
	const statement = "SELECT region, count(*) AS n, CAST(sum(amount) AS integer) AS total FROM orders GROUP BY 1 ORDER BY 1"
	if err := writeOrders(filepath.Join(b.work, "orders.csv"), rows); err != nil {
		return err
	}
	ours := func() *exec.Cmd { return b.docagent("sql", statement, "orders.csv") }
	var printed [2]string
	times, err := race(3, b.forgetIndexes, running(ours),
		func() (err error) { printed[0], err = run(ours()); return err },
		running(func() *exec.Cmd { return b.command("sqlite3", ":memory:", ".import --csv orders.csv orders") }),
		func() (err error) {
			printed[1], err = run(b.command("sqlite-utils", "memory", "orders.csv", statement, "--csv"))
			return err
		})
	if err = errors.Join(err, b.forgetIndexes()); err != nil {
		return err
	}
	if printed[0] != strings.ReplaceAll(printed[1], "\r", "") {
		return fmt.Errorf("the results differ:\n%s\n%s", printed[0], printed[1])
	}
	_, peakMB, err := watchMemory(ours())
	if first, later, imported, utils := times[1], times[2], times[3], times[4]; err == nil {
		row(rows, first, fmt.Sprint(peakMB, " MB"), later, imported, ratio(first, imported), ratio(later, imported), utils, ratio(utils, first))
	}
	return err
}

func writeOrders(path string, rows int) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	out, random := bufio.NewWriter(file), rand.New(rand.NewPCG(1, 2))
	regions, statuses := []string{"North", "East", "South", "West"}, []string{"paid", "open", "refunded"}
	fmt.Fprintln(out, "id,region,status,amount,day")
	for id := range rows {
		fmt.Fprintf(out, "%d,%s,%s,%d.%02d,2024-%02d-%02d\n", id+1, regions[random.IntN(len(regions))], statuses[random.IntN(len(statuses))],
			random.IntN(1000), random.IntN(100), 1+random.IntN(12), 1+random.IntN(28))
	}
	return errors.Join(out.Flush(), file.Close())
}
