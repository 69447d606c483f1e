"""The trained player. Every array has a row for each of many games, so training and the coach can play
thousands at once. A live game is the case of one row.
"""
