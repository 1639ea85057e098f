from learnsite.cli import run

run()
