// Plays one game on a blindhand server: the referee deals, and the bot takes every seat.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/protobuf/proto"

	pb "example.com/play/gen/blindhand/v1"
)

func main() {
	address := flag.String("server", "127.0.0.1:50051", "the server's gRPC address")
	game := flag.String("game", "go-fish", "a game's id")
	flag.Parse()

	// From grpc-go 1.63 on, this is better written with grpc.NewClient.
	conn, err := grpc.Dial(*address, grpc.WithInsecure())
	check(err)
	defer conn.Close()
	referee, bot := pb.NewRefereeServiceClient(conn), pb.NewBotServiceClient(conn)
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Minute)
	defer cancel()

	dealt, err := referee.NewGame(ctx, &pb.NewGameRequest{Game: *game, Players: proto.Int32(2)})
	check(err)
	state, seat := dealt.State, dealt.ToMove
	for {
		view, err := referee.View(ctx, &pb.ViewRequest{State: state, Seat: seat})
		check(err)
		limits := &pb.Limits{TimeMs: proto.Uint32(10)}
		chosen, err := bot.ChooseMove(ctx, &pb.ChooseMoveRequest{State: view.State, Limits: limits})
		check(err)
		fmt.Printf("Seat %d: %s\n", *seat, chosen.Move.Label)

		played, err := referee.ApplyMove(ctx, &pb.ApplyMoveRequest{State: state, Move: chosen.Move})
		check(err)
		if played.GetOver() {
			fmt.Println("Scores:", played.Scores, "Winners:", played.Winners)
			return
		}
		state, seat = played.State, played.ToMove
	}
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
